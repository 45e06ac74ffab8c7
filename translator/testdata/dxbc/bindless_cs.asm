// Shader Model 5.1 ranges, and doubles.
cs_5_1
dcl_globalFlags refactoringAllowed
dcl_constantbuffer cb0[2:3][1], immediateIndexed, space=1
dcl_resource_raw t0[4:*], space=2
dcl_uav_raw u0[0:3], space=0
dcl_input vThreadID.x
dcl_thread_group 8, 1, 1
mov r0.x, vThreadID.x
ld_raw r1, l(0), t0[r0.x + 4].xyzw {nonuniform}
dfma r1.xy, r1.xyxy, r1.zwzw, cb0[3][0].xyxy
dtoi r1.z, r1.xyxy
store_raw u0[r0.x + 0].xyz {nonuniform}, l(0), r1.xyzx
ret
