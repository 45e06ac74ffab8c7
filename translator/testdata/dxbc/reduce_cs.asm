// Each kind of buffer, shared memory, a counter and the integer operations.
cs_5_0
dcl_globalFlags refactoringAllowed
dcl_resource_structured t0, 12
dcl_resource_buffer (uint,uint,uint,uint) t1
dcl_uav_raw_glc u0
dcl_uav_structured u1, 8
dcl_input vThreadID.x
dcl_input vThreadIDInGroupFlattened
dcl_tgsm_structured g0, 4, 64
dcl_thread_group 64, 1, 1
ld_structured r0.xyz, vThreadID.x, l(0), t0.xyzx
ld r1, vThreadID.xxxx, t1.xyzw
ubfe r0.x, r1.x, r1.y, r0.x
udiv r0.y, r0.w, r0.y, r1.z
f32tof16 r0.z, r0.z
bfi r0.x, l(16), l(16), r0.z, r0.x
store_structured g0.x, vThreadIDInGroupFlattened, l(0), r0.x
sync_uglobal_g_t
ld_structured r2.x, r0.w, l(0), g0.xxxx
imm_atomic_cmp_exch r2.y, u0, r0.y, l(0), r2.x
if_z r2.y
  imm_atomic_alloc r2.z, u1
  store_structured u1.xy, r2.z, l(0), r0.xyxx
endif
bufinfo r3.x, t0.xxxx
store_raw u0.xy, r3.x, r2.xyxx
ret
