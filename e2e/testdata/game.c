// game.exe PICTURES FRAMES VERTEX.dxbc PIXEL.dxbc ...
//
// A Direct3D 11 game that keeps meeting new materials. It draws FRAMES frames of a textured cloud of
// triangles with each pair of shaders, and appends every frame's RGBA pixels to the file PICTURES.
#define COBJMACROS
#include <d3d11.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MUST(call) (SUCCEEDED(call) ? (void)0 : fail(#call))

enum { SIDE = 64, VERTICES = 48, SLOTS = 8, MAX_ATTRIBUTES = 32 };
static const DXGI_FORMAT FORMAT = DXGI_FORMAT_R8G8B8A8_UNORM;

static IDXGISwapChain *swap_chain;
static ID3D11Device *device;
static ID3D11DeviceContext *context;
static ID3D11Texture2D *screen, *screenshot;
static ID3D11RenderTargetView *target;

static void fail(const char *what)
{
	fprintf(stderr, "failed: %s\n", what);
	exit(1);
}

static ID3D11Texture2D *new_texture(D3D11_USAGE usage, UINT bind, UINT cpu_access, const void *texels)
{
	D3D11_TEXTURE2D_DESC description = {SIDE, SIDE, 1, 1, FORMAT, {.Count = 1}, usage, bind, cpu_access};
	D3D11_SUBRESOURCE_DATA data = {texels, 4 * SIDE};
	ID3D11Texture2D *texture;
	MUST(ID3D11Device_CreateTexture2D(device, &description, texels ? &data : NULL, &texture));
	return texture;
}

static void open_window(void)
{
	DXGI_SWAP_CHAIN_DESC description = {
		.BufferDesc = {.Width = SIDE, .Height = SIDE, .Format = FORMAT},
		.SampleDesc.Count = 1,
		.BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
		.BufferCount = 1,
		.OutputWindow = CreateWindowA("static", "game", WS_POPUP | WS_VISIBLE, 0, 0, SIDE, SIDE, NULL, NULL, NULL, NULL),
		.Windowed = TRUE,
	};
	MUST(D3D11CreateDeviceAndSwapChain(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, NULL, 0, D3D11_SDK_VERSION, &description, &swap_chain, &device, NULL, &context));
	MUST(IDXGISwapChain_GetBuffer(swap_chain, 0, &IID_ID3D11Texture2D, (void **)&screen));
	MUST(ID3D11Device_CreateRenderTargetView(device, (ID3D11Resource *)screen, NULL, &target));
	screenshot = new_texture(D3D11_USAGE_STAGING, 0, D3D11_CPU_ACCESS_READ, NULL);
	ID3D11DeviceContext_RSSetViewports(context, 1, &((D3D11_VIEWPORT){.Width = SIDE, .Height = SIDE, .MaxDepth = 1}));
}

// The shaders' constants have no meaning to us. With random numbers, most materials show something.
static ID3D11Buffer *new_random_buffer(UINT bind, float low, float high)
{
	static float numbers[4096];
	for (size_t i = 0; i < ARRAYSIZE(numbers); i++)
		numbers[i] = low + (high - low) * rand() / RAND_MAX;
	D3D11_BUFFER_DESC description = {.ByteWidth = sizeof numbers, .BindFlags = bind};
	ID3D11Buffer *buffer;
	MUST(ID3D11Device_CreateBuffer(device, &description, &(D3D11_SUBRESOURCE_DATA){numbers}, &buffer));
	return buffer;
}

static void load_scene(void)
{
	ID3D11Buffer *vertices = new_random_buffer(D3D11_BIND_VERTEX_BUFFER, -1, 1);
	ID3D11DeviceContext_IASetVertexBuffers(context, 0, 1, &vertices, &(UINT){16}, &(UINT){0});
	ID3D11DeviceContext_IASetPrimitiveTopology(context, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);

	static BYTE texels[4 * SIDE * SIDE];
	for (size_t i = 0; i < sizeof texels; i++)
		texels[i] = rand();
	ID3D11ShaderResourceView *texture;
	MUST(ID3D11Device_CreateShaderResourceView(device, (ID3D11Resource *)new_texture(D3D11_USAGE_DEFAULT, D3D11_BIND_SHADER_RESOURCE, 0, texels), NULL, &texture));
	const D3D11_TEXTURE_ADDRESS_MODE wrap = D3D11_TEXTURE_ADDRESS_WRAP;
	ID3D11SamplerState *sampler;
	MUST(ID3D11Device_CreateSamplerState(device, &((D3D11_SAMPLER_DESC){D3D11_FILTER_MIN_MAG_MIP_LINEAR, wrap, wrap, wrap}), &sampler));

	ID3D11Buffer *constants = new_random_buffer(D3D11_BIND_CONSTANT_BUFFER, -0.5, 1);
	for (UINT slot = 0; slot < SLOTS; slot++) {
		ID3D11DeviceContext_VSSetConstantBuffers(context, slot, 1, &constants);
		ID3D11DeviceContext_PSSetConstantBuffers(context, slot, 1, &constants);
		ID3D11DeviceContext_PSSetShaderResources(context, slot, 1, &texture);
		ID3D11DeviceContext_PSSetSamplers(context, slot, 1, &sampler);
	}
}

struct shader {
	size_t size;
	char code[1 << 18];
};

static void read_shader(struct shader *shader, const char *path)
{
	FILE *file = fopen(path, "rb");
	if (!file)
		fail(path);
	shader->size = fread(shader->code, 1, sizeof shader->code, file);
	fclose(file);
}

// Gives an attribute to each element of a vertex shader's input signature, which is its chunk ISGN.
static ID3D11InputLayout *new_layout(const struct shader *vertex)
{
	const char *chunk = vertex->code;
	while (memcmp(chunk, "ISGN", 4) != 0)
		chunk += 4;
	const struct signature {
		UINT count, offset;
		struct {
			UINT name, index, system_value, type, location, masks;
		} elements[];
	} *signature = (const void *)(chunk + 8);

	D3D11_INPUT_ELEMENT_DESC attributes[MAX_ATTRIBUTES];
	UINT count = 0;
	for (UINT i = 0; i < signature->count; i++) {
		if (signature->elements[i].system_value)
			continue;
		attributes[count++] = (D3D11_INPUT_ELEMENT_DESC){
			.SemanticName = (const char *)signature + signature->elements[i].name,
			.SemanticIndex = signature->elements[i].index,
			.Format = signature->elements[i].type == D3D_REGISTER_COMPONENT_FLOAT32 ? DXGI_FORMAT_R32G32B32A32_FLOAT : DXGI_FORMAT_R8G8B8A8_UINT,
		};
	}
	ID3D11InputLayout *layout = NULL;
	if (count > 0)
		MUST(ID3D11Device_CreateInputLayout(device, attributes, count, vertex->code, vertex->size, &layout));
	return layout;
}

static void load_material(const char *vertex_path, const char *pixel_path)
{
	static struct shader file;
	ID3D11VertexShader *vertex;
	read_shader(&file, vertex_path);
	MUST(ID3D11Device_CreateVertexShader(device, file.code, file.size, NULL, &vertex));
	ID3D11DeviceContext_VSSetShader(context, vertex, NULL, 0);
	ID3D11DeviceContext_IASetInputLayout(context, new_layout(&file));

	ID3D11PixelShader *pixel;
	read_shader(&file, pixel_path);
	MUST(ID3D11Device_CreatePixelShader(device, file.code, file.size, NULL, &pixel));
	ID3D11DeviceContext_PSSetShader(context, pixel, NULL, 0);
}

// Reading the picture back waits for the draw, so a frame's work is done before it is presented.
static void draw_frame(FILE *pictures)
{
	ID3D11DeviceContext_OMSetRenderTargets(context, 1, &target, NULL);
	ID3D11DeviceContext_ClearRenderTargetView(context, target, ((float[]){0.2, 0.4, 0.6, 1}));
	ID3D11DeviceContext_Draw(context, VERTICES, 0);

	D3D11_MAPPED_SUBRESOURCE pixels;
	ID3D11DeviceContext_CopyResource(context, (ID3D11Resource *)screenshot, (ID3D11Resource *)screen);
	MUST(ID3D11DeviceContext_Map(context, (ID3D11Resource *)screenshot, 0, D3D11_MAP_READ, 0, &pixels));
	for (int row = 0; row < SIDE; row++)
		fwrite((const char *)pixels.pData + row * pixels.RowPitch, 4, SIDE, pictures);
	ID3D11DeviceContext_Unmap(context, (ID3D11Resource *)screenshot, 0);
	MUST(IDXGISwapChain_Present(swap_chain, 0, 0));
}

int main(int argc, char **argv)
{
	FILE *pictures = argc > 3 ? fopen(argv[1], "wb") : NULL;
	if (!pictures)
		fail("the arguments");
	open_window();
	load_scene();
	for (int i = 3; i + 1 < argc; i += 2) {
		load_material(argv[i], argv[i + 1]);
		for (int frame = 0; frame < atoi(argv[2]); frame++)
			draw_frame(pictures);
	}
	return fclose(pictures) != 0;
}
