; The example's pixel shader again, for a PS4: it samples a texture and tints it.
; s[0:1] points at a T#, an S# and a V#. Assemble it with llvm-mc -triple=amdgcn -mcpu=bonaire.
s_mov_b32 m0, s2
s_load_dwordx8 s[4:11], s[0:1], 0x0
s_load_dwordx4 s[12:15], s[0:1], 0x8
s_load_dwordx4 s[16:19], s[0:1], 0xc
s_wqm_b64 exec, exec
v_interp_p1_f32 v2, v0, attr0.x
v_interp_p2_f32 v2, v1, attr0.x
v_interp_p1_f32 v3, v0, attr0.y
v_interp_p2_f32 v3, v1, attr0.y
s_waitcnt lgkmcnt(0)
image_sample v[0:3], v[2:3], s[4:11], s[12:15] dmask:0xf
s_buffer_load_dwordx4 s[20:23], s[16:19], 0x0
s_waitcnt vmcnt(0) lgkmcnt(0)
v_mul_f32 v0, s20, v0
v_mul_f32 v1, s21, v1
v_mul_f32 v2, s22, v2
v_mul_f32 v3, s23, v3
exp mrt0 v0, v1, v2, v3 done vm
s_endpgm
