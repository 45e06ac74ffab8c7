s_load_dwordx4 s[4:7], s[0:1], 0x4
v_mad_u32_u24 v0, s2, 64, v0
s_waitcnt lgkmcnt(0)
buffer_load_dword v1, v0, s[4:7], 0 idxen
s_waitcnt vmcnt(0)
v_add_f32 v1, v1, v1
buffer_store_dword v1, v0, s[4:7], 0 idxen
s_endpgm
