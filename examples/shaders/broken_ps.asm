// Reads a texture that it does not declare, so it is refused.
ps_5_0
.input "TEXCOORD" 0, 0.xy, float
.output "SV_Target" 0, 0.xyzw, float
dcl_sampler s0, mode_default
dcl_input_ps linear v0.xy
dcl_output o0.xyzw
sample o0.xyzw, v0.xyxx, t7.xyzw, s0
ret
