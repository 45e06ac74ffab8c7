/* What a PS4 emulator would know at this draw about the pixel shader in ps4_pixel.s: the
 * registers that the game has set, and the guest memory that its user data points at. */

#define PS4_TABLE UINT64_C(0x2A4C6E8100)
#define PS4_TEXTURE UINT64_C(0x3B5D7F9100)
#define PS4_TINT UINT64_C(0x4C6E80A200)

static uint32_t ps4_state(void *user, uint32_t key, uint32_t index, uint32_t *value) {
	(void)user;
	switch (key) {
	case SHC_KEY_WAVE_SIZE: *value = 64; break;
	case SHC_KEY_RSRC1: *value = 0x81; break;
	case SHC_KEY_RSRC2: *value = 2 << 1; break; /* two user SGPRs */
	case SHC_KEY_PS_INPUT_ENA:
	case SHC_KEY_PS_INPUT_ADDR: *value = 2; break; /* barycentrics at the pixel's centre */
	/* The coordinates are the vertex shader's parameter 1. From the code alone, we guess 0. */
	case SHC_KEY_PS_INPUT_CNTL: *value = index + 1; return index == 0 ? UINT32_MAX : 0;
	case SHC_KEY_COL_FORMAT: *value = 9; break; /* four floats */
	case SHC_KEY_COLOR_NUMBER: *value = SHC_NUMBER_F32; return index == 0 ? UINT32_MAX : 0;
	default: return 0;
	}
	return UINT32_MAX;
}

static int ps4_read(void *user, uint64_t address, uint32_t *word) {
	static const uint32_t table[16] = {
		(uint32_t)(PS4_TEXTURE >> 8), 10 << 20, 1 << 14 | 1, 9u << 28 | 0xFAC, 0, 0, 0, 0, /* T#: 2 x 2 of RGBA8 */
		0, 0, 0, 0,                                                                        /* S#: nearest */
		(uint32_t)PS4_TINT, 16 << 16 | PS4_TINT >> 32, 1, 0x77FAC,                         /* V#: four floats */
	};
	(void)user;
	if (address - PS4_TABLE >= sizeof table) return 0;
	*word = table[(address - PS4_TABLE) / 4];
	return 1;
}

static const uint32_t ps4_user_data[2] = {(uint32_t)PS4_TABLE, PS4_TABLE >> 32};
static const shc_live ps4_draw = {NULL, ps4_state, ps4_read, ps4_user_data, 2, UINT64_C(0x5D7F91B300)};
