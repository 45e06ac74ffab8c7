// Counts a picture's pixels by brightness: 64 bins in shared memory, then added to u0.
cs_5_0
dcl_globalFlags refactoringAllowed
dcl_resource_texture2d (float,float,float,float) t0
dcl_uav_raw u0
dcl_input vThreadID.xy
dcl_input vThreadIDInGroupFlattened
dcl_tgsm_raw g0, 256
dcl_thread_group 8, 8, 1
ishl r0.x, vThreadIDInGroupFlattened.x, l(2)
store_raw g0.x, r0.x, l(0)
sync_g_t

mov r1.xy, vThreadID.xyxx
mov r1.zw, l(0, 0, 0, 0)
ld r1.xyz, r1.xyzw, t0.xyzw
dp3_sat r1.x, r1.xyzx, l(0.25, 0.5, 0.25, 0)
mul r1.x, r1.x, l(63.0)
ftou r1.x, r1.x
ishl r1.x, r1.x, l(2)
atomic_iadd g0, r1.x, l(1)
sync_g_t

ld_raw r0.y, r0.x, g0.xxxx
atomic_iadd u0, r0.x, r0.y
ret
