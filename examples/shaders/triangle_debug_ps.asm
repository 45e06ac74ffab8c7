// triangle_ps with other registers and a result that nothing reads. The two share one module.
ps_5_0
.input "SV_Position" 0, 0.xyzw, float, system=1
.input "TEXCOORD" 0, 1.xy, float
.output "SV_Target" 0, 0.xyzw, float
dcl_globalFlags refactoringAllowed
dcl_constantbuffer cb0[1], immediateIndexed
dcl_sampler s0, mode_default
dcl_resource_texture2d (float,float,float,float) t0
dcl_input_ps linear v1.xy
dcl_output o0.xyzw
sample r3.xyzw, v1.xyxx, t0.xyzw, s0
dp3 r1.x, r3.xyzx, l(0.25, 0.5, 0.25, 0)
mul r2.xyzw, r3.xyzw, cb0[0].xyzw
mov o0.xyzw, r2.xyzw
ret
