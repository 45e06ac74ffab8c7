# A profile that runs Debian's vkd3d-compiler in place of our translator:
#   shadercache submit dump.tar --config examples/vkd3d.yaml --profile vkd3d
# Its modules follow vkd3d's bindings, not ours.
profiles:
  vkd3d:
    command: [vkd3d-compiler, -x, dxbc-tpf, -b, spirv-binary, --strip-debug, -o, "{output}", "{input}"]
    # The translator is in a shared library, which the program's own bytes do not cover.
    version-command: [vkd3d-compiler, --version]
    names: "vkd3d-shader-{md5}-target.spv"
    timeout: 30s
    memory: 2GiB
    output: 16MiB
