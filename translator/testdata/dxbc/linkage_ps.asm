// Class linkage, with a member in a constant buffer that only the instance knows.
ps_5_0
dcl_function_body fb0
dcl_function_body fb1
dcl_function_table ft0 = {fb0}
dcl_function_table ft1 = {fb1}
dcl_interface fp0[1][1] = {ft0, ft1}
dcl_output o0.xyzw
fcall fp0[0][0]
mov o0, r0
ret
label fb0
mov r1.xy, this[0].xyxx
mov r0, cb[r1.x + 0][r1.y + 0].xyzw
ret
label fb1
mov r0, l(1.0, 0, 1.0, 1.0)
ret
