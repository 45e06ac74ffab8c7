// Stores twice the first constant.
cs_5_0
dcl_constantbuffer cb0[1], immediateIndexed
dcl_uav_raw u0
dcl_temps 1
dcl_thread_group 1, 1, 1
iadd r0.x, cb0[0].xxxx, cb0[0].xxxx
store_raw u0.x, l(0), r0.xxxx
ret
