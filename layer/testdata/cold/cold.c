// cold VERTEX.spv FRAGMENT.spv COUNT
//
// Makes pipelines from new modules on a real driver, in turn on a device without the layer and on one
// with it. Prints the median nanoseconds that each took, and the other threads' nanoseconds for each.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <vulkan/vulkan_core.h>

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define MUST(call) ((call) == VK_SUCCESS ? (void)0 : (fprintf(stderr, "%s failed\n", #call), exit(1)))

struct side {
	VkInstance instance;
	VkDevice device;
	VkRenderPass pass;
	VkPipelineLayout layout;
	long *times;
};

static struct code {
	uint32_t words[1 << 16];
	size_t size;
} codes[2];

static long now(clockid_t clock)
{
	struct timespec time;
	clock_gettime(clock, &time);
	return time.tv_sec * 1000000000 + time.tv_nsec;
}

static void open_side(struct side *side, const char *layer)
{
	VkApplicationInfo application = {TYPE(APPLICATION_INFO), .pApplicationName = "cold", .apiVersion = VK_API_VERSION_1_1};
	VkInstanceCreateInfo instance = {TYPE(INSTANCE_CREATE_INFO), NULL, 0, &application, layer != NULL, &layer};
	MUST(vkCreateInstance(&instance, NULL, &side->instance));
	VkPhysicalDevice physical[16];
	MUST(vkEnumeratePhysicalDevices(side->instance, &(uint32_t){16}, physical));
	VkDeviceQueueCreateInfo queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1, &(float){1}};
	VkDeviceCreateInfo device = {TYPE(DEVICE_CREATE_INFO), .queueCreateInfoCount = 1, &queue};
	MUST(vkCreateDevice(physical[0], &device, NULL, &side->device));

	VkAttachmentDescription attachment = {.format = VK_FORMAT_R8G8B8A8_UNORM, .samples = 1, .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
	VkSubpassDescription subpass = {.colorAttachmentCount = 1, &(VkAttachmentReference){0, VK_IMAGE_LAYOUT_GENERAL}};
	VkRenderPassCreateInfo pass = {TYPE(RENDER_PASS_CREATE_INFO), NULL, 0, 1, &attachment, 1, &subpass};
	MUST(vkCreateRenderPass(side->device, &pass, NULL, &side->pass));
	VkPipelineLayoutCreateInfo layout = {TYPE(PIPELINE_LAYOUT_CREATE_INFO), .pushConstantRangeCount = 1, &(VkPushConstantRange){VK_SHADER_STAGE_ALL_GRAPHICS, 0, 64}};
	MUST(vkCreatePipelineLayout(side->device, &layout, NULL, &side->layout));
}

static void close_side(struct side *side)
{
	vkDestroyPipelineLayout(side->device, side->layout, NULL);
	vkDestroyRenderPass(side->device, side->pass, NULL);
	vkDestroyDevice(side->device, NULL);
	vkDestroyInstance(side->instance, NULL);
}

static long time_pipeline(const struct side *side)
{
	long start = now(CLOCK_THREAD_CPUTIME_ID);
	VkPipelineShaderStageCreateInfo stages[2];
	for (int i = 0; i < 2; i++) {
		codes[i].words[2]++; // the generator's version, which makes it a new module
		stages[i] = (VkPipelineShaderStageCreateInfo){
			TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = i ? VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_VERTEX_BIT, .pName = "main"};
		VkShaderModuleCreateInfo module = {TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = codes[i].size, codes[i].words};
		MUST(vkCreateShaderModule(side->device, &module, NULL, &stages[i].module));
	}
	VkGraphicsPipelineCreateInfo info = {
		TYPE(GRAPHICS_PIPELINE_CREATE_INFO), .stageCount = 2, stages,
		&(VkPipelineVertexInputStateCreateInfo){TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO)},
		&(VkPipelineInputAssemblyStateCreateInfo){TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO), .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
		NULL,
		&(VkPipelineViewportStateCreateInfo){TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), NULL, 0, 1, &(VkViewport){0, 0, 4, 4, 0, 1}, 1, &(VkRect2D){{0, 0}, {4, 4}}},
		&(VkPipelineRasterizationStateCreateInfo){TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .lineWidth = 1},
		&(VkPipelineMultisampleStateCreateInfo){TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO), .rasterizationSamples = 1},
		NULL,
		&(VkPipelineColorBlendStateCreateInfo){TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO), .attachmentCount = 1, &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 15}},
		NULL, side->layout, side->pass,
	};
	VkPipeline pipeline;
	MUST(vkCreateGraphicsPipelines(side->device, NULL, 1, &info, NULL, &pipeline));
	for (int i = 0; i < 2; i++)
		vkDestroyShaderModule(side->device, stages[i].module, NULL);
	long time = now(CLOCK_THREAD_CPUTIME_ID) - start;
	vkDestroyPipeline(side->device, pipeline, NULL);
	return time;
}

static int ascending(const void *a, const void *b) { return (*(const long *)a > *(const long *)b) - (*(const long *)a < *(const long *)b); }

int main(int argc, char **argv)
{
	if (argc != 4)
		return 2;
	for (int i = 0; i < 2; i++) {
		FILE *file = fopen(argv[1 + i], "rb");
		codes[i].size = fread(codes[i].words, 1, sizeof codes[i].words, file);
		fclose(file);
	}
	int count = atoi(argv[3]);
	struct side sides[2] = {{.times = calloc(count, sizeof(long))}, {.times = calloc(count, sizeof(long))}};
	open_side(&sides[0], NULL);
	open_side(&sides[1], "VK_LAYER_SHADERCACHE_capture");

	long elsewhere = now(CLOCK_THREAD_CPUTIME_ID) - now(CLOCK_PROCESS_CPUTIME_ID);
	srand(1);
	for (int n = 0; n < count; n++) {
		int first = rand() % 2; // so that neither always finds the processor's caches warm
		sides[first].times[n] = time_pipeline(&sides[first]);
		sides[!first].times[n] = time_pipeline(&sides[!first]);
	}
	elsewhere += now(CLOCK_PROCESS_CPUTIME_ID) - now(CLOCK_THREAD_CPUTIME_ID);

	for (int i = 0; i < 2; i++) {
		qsort(sides[i].times, count, sizeof(long), ascending);
		printf("%ld ", sides[i].times[count / 2]);
		close_side(&sides[i]);
	}
	printf("%ld\n", elsewhere / count);
}
