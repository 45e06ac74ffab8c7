// Sampling in its forms, discard before a derivative, a constant table and a loop with a switch.
ps_5_0
dcl_globalFlags refactoringAllowed
dcl_immediateConstantBuffer {{1.0, 0, 0, 0}, {0, 1.0, 0, 0}}
dcl_constantbuffer cb0[2], immediateIndexed
dcl_sampler s0, mode_default
dcl_sampler s1, mode_comparison
dcl_resource_texture2d (float,float,float,float) t0
dcl_resource_texture2darray (float,float,float,float) t1
dcl_resource_texture2dms(4) (sint,sint,sint,sint) t2
dcl_uav_typed_texture2d (uint,uint,uint,uint) u1
dcl_input_ps_siv linear noperspective v0.xyzw, position
dcl_input_ps linear centroid v1.xyzw
dcl_input_ps_sgv constant v2.x, is_front_face
dcl_output o0.xyzw
dcl_output oDepthLE
dcl_indexableTemp x0[4], 4
lt r0.x, v1.w, cb0[0].x
discard_nz r0.x
sample_aoffimmi(1,-1,0) r0, v1.xyxx, t0.xyzw, s0
sample_c_lz r1.x, v1.xyzx, t1.xxxx, s1, v1.w
gather4 r2, v1.xyxx, t0.xyzw, s0.y
ftoi r3, v0
ldms r4, r3.xyxx, t2.xyzw, l(1)
mov r5.x, l(0)
loop
  uge r5.y, r5.x, cb0[1].x
  breakc_nz r5.y
  switch r5.x
  case l(0)
    mad r0, icb[r4.x + 0].xyzw, r2, r0
    break
  case l(1)
    iadd r5.x, r5.x, l(2)
    continue
  default
    mov x0[r5.x + 0].xyzw, r0
    break
  endswitch
  iadd r5.x, r5.x, l(1)
endloop
atomic_umax u1, r3.xyxx, r5.x
movc o0, v2.xxxx, r0, x0[2].xyzw
mul oDepthLE, r1.x, v0.w
ret
