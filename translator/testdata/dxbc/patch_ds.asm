// Control points and a patch constant.
ds_5_0
dcl_input_control_point_count 3
dcl_tessellator_domain domain_tri
dcl_input vDomain.xyz
dcl_input vicp[3][0].xyzw
dcl_input_siv vpc3.x, finalTriInsideTessFactor
dcl_output_siv o0.xyzw, position
mul r0, vicp[0][0].xyzw, vDomain.xxxx
mad r0, vicp[1][0].xyzw, vDomain.yyyy, r0
mad r0, vicp[2][0].xyzw, vDomain.zzzz, r0
div o0, r0, vpc3.xxxx
ret
