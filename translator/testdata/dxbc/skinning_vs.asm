// Dynamic constant rows, an index range, a subroutine and the rasteriser's system values.
vs_5_0
dcl_globalFlags refactoringAllowed
dcl_constantbuffer cb0[64], dynamicIndexed
dcl_input v0.xyzw
dcl_input v1.xyzw
dcl_input v2.xyzw {uint}
dcl_input_sgv v3.x, instance_id
dcl_output_siv o0.xyzw, position
dcl_output o1.xy
dcl_output_siv o2.xy, clip_distance
dcl_indexrange v0.xyzw, 2
and r1.x, v3.x, l(1)
mov r2, v[r1.x + 0].xyzw
mov r0, l(0, 0, 0, 0)
mov r1.x, v2.x
call label0
mov r1.x, v2.y
callc_nz v2.z, label0
mov o0, r0
mov_sat o1.xy, -v1.zwzz
dp3 o2.x, r0, cb0[0]
dp2 o2.y, r0, cb0[1]
ret
label label0
retc_z r1.x
dp4 r3.x, r2, cb0[r1.x + 2]
mad r0, r3.xxxx, v1, r0
ret
