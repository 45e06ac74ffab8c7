// A control point phase, an instanced fork phase and a join phase.
hs_5_0
hs_decls
dcl_input_control_point_count 3
dcl_output_control_point_count 3
dcl_tessellator_domain domain_tri
dcl_tessellator_partitioning partitioning_fractional_odd
dcl_tessellator_output_primitive output_triangle_cw
hs_control_point_phase
dcl_input vOutputControlPointID
dcl_input v[3][0].xyzw
dcl_output o0.xyzw
mov r0.x, vOutputControlPointID
add o0, v[r0.x + 0][0].xyzw, l(1.0, 1.0, 1.0, 0)
ret
hs_fork_phase
dcl_hs_fork_phase_instance_count 3
dcl_input vForkInstanceID
dcl_input vocp[3][0].w
dcl_output_siv o0.x, finalTriUeq0EdgeTessFactor
dcl_output_siv o1.x, finalTriVeq0EdgeTessFactor
dcl_output_siv o2.x, finalTriWeq0EdgeTessFactor
dcl_indexrange o0.x, 3
mov r0.x, vForkInstanceID
mov o[r0.x + 0].x, vocp[r0.x + 0][0].w
ret
hs_join_phase
dcl_input vpc0.x
dcl_input vpc1.x
dcl_output_siv o3.x, finalTriInsideTessFactor
max o3.x, vpc0.x, vpc1.x
ret
