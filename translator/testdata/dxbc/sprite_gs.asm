// An instanced geometry shader that picks its layer.
gs_5_0
dcl_input_siv v[2][0].xyzw, position
dcl_input vGSInstanceID
dcl_gsinstances 2
dcl_inputprimitive line
dcl_stream m0
dcl_outputtopology linestrip
dcl_output_siv o0.xyzw, position
dcl_output_siv o1.x, rendertarget_array_index
dcl_maxout 2
mov o0, v[0][0].xyzw
mov o1.x, vGSInstanceID
emit_stream m0
mov o0, v[1][0].xyzw
mov o1.x, vGSInstanceID
emit_then_cut_stream m0
ret
