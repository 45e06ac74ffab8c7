package conformance

func dxilArithmeticCases() []testCase {
	named := func(name, code string) kernel { return kernel{testCase: testCase{name: name}, code: code} }
	return kernels(named("integers", `
		add ?-1 2                      -> 1
		sub ?1 2                       -> -1
		mul ?0x10001 0x10001           -> 0x20001
		udiv ?-1 16                    -> 0x0fffffff
		udiv 7 ?0                      -> -1
		urem 7 ?0                      -> -1
		sdiv ?-7 2                     -> -3
		srem ?-7 2                     -> -1
		srem 7 ?-2                     -> 1
		shl 1 ?33                      -> 2
		lshr ?-16 2                    -> 0x3ffffffc
		ashr ?-16 2                    -> -4
		xor (and ?12 10) (or ?1 2)     -> 11
		icmp_slt ?-1 0                 -> 1
		icmp_ult ?-1 0                 -> 0
		icmp_sge ?-1 -1                -> 1
		icmp_ugt ?-1 0                 -> 1
		sext.i32 (icmp_ne ?1 0)        -> -1
		xor (icmp_eq ?1 1) 1           -> 0
		select (icmp_ule ?1 1) 5 6     -> 5
		trunc.i1 ?2                    -> 0
		Bfrev ?3                       -> 0xc0000000
		Countbits ?0xf0f               -> 8
		FirstbitLo ?0x50               -> 4
		FirstbitLo ?0                  -> -1
		FirstbitHi ?0x50               -> 25
		FirstbitSHi ?-0x51             -> 25
		FirstbitSHi ?-1                -> -1
		IMax ?-1 1                     -> 1
		IMin ?-1 1                     -> -1
		UMax ?-1 1                     -> -1
		UMin ?-1 1                     -> 1
		IMul ?-2 3                     -> -1 -6
		UMul ?-2 3                     -> 2 -6
		UDiv ?7 2                      -> 3 1
		UAddc ?-1 2                    -> 1 1
		USubb ?1 2                     -> -1 1
		IMad ?-2 3 1                   -> -5
		UMad ?2 3 1                    -> 7
		Msad ?0x000a0105 0x77030301 10 -> 23
		Ibfe 4 8 ?0xe00                -> -2
		Ubfe 4 8 ?0xe00                -> 14
		Bfi 4 8 ?0x35 -1               -> 0xfffff5ff
	`), named("floats", `
		fadd ?1.5 2.0                  -> 3.5
		fsub_precise (fmul_precise ?1.000244140625 1.000244140625) 1.0 -> 0.00048828125
		fdiv ?1.0 4.0                  -> 0.25
		frem ?-7.0 4.0                 -> -3.0
		fcmp_oeq ?nan 1.0              -> 0
		fcmp_one ?nan 1.0              -> 0
		fcmp_ueq ?nan 1.0              -> 1
		fcmp_une ?nan 1.0              -> 1
		fcmp_olt ?nan 1.0              -> 0
		fcmp_ult ?nan 1.0              -> 1
		fcmp_uge ?0.5 1.0              -> 0
		fcmp_ord ?nan 1.0              -> 0
		fcmp_uno ?nan 1.0              -> 1
		fptosi.i32 ?-2.9               -> -2
		fptoui.i32 ?3e9                -> 3000000000
		sitofp.f32 ?-3                 -> -3.0
		uitofp.f32 ?0x80000000         -> 2147483648.0
		uitofp.f32 (icmp_eq ?1 1)      -> 1.0
		FAbs ?-2.0                     -> 2.0
		Saturate ?nan                  -> 0.0
		Saturate ?1.5                  -> 1.0
		IsNaN ?nan                     -> 1
		IsInf ?-inf                    -> 1
		IsFinite ?nan                  -> 0
		IsNormal.f32 ?0x1              -> 0
		IsNormal ?1e-30                -> 1
		Cos ?1.0                       -> ~0.5403
		Sin ?1.0                       -> ~0.8415
		Tan ?1.0                       -> ~1.5574
		Acos ?0.5                      -> ~1.0472
		Asin ?0.5                      -> ~0.5236
		Atan ?2.0                      -> ~1.1071
		Hcos ?1.0                      -> ~1.5431
		Hsin ?1.0                      -> ~1.1752
		Htan ?1.0                      -> ~0.7616
		Htan ?-200.0                   -> ~-1.0
		Exp ?3.0                       -> ~8.0
		Log ?8.0                       -> ~3.0
		Frc ?-0.25                     -> 0.75
		Sqrt ?9.0                      -> ~3.0
		Rsqrt ?4.0                     -> ~0.5
		Round_ne ?2.5                  -> 2.0
		Round_ni ?-2.5                 -> -3.0
		Round_pi ?2.5                  -> 3.0
		Round_z ?-2.5                  -> -2.0
		FMax ?nan 1.0                  -> 1.0
		FMin 1.0 ?nan                  -> 1.0
		FMad ?2.0 3.0 1.0              -> 7.0
		Dot2 ?1.0 2.0 3.0 4.0          -> 11.0
		Dot3 ?1.0 2.0 3.0 4.0 5.0 6.0  -> 32.0
		Dot4 ?1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 -> 70.0
		BitcastI32toF32 ?0x40000000    -> 2.0
		BitcastF32toI32 ?2.0           -> 0x40000000
		LegacyF32ToF16 ?-2.0           -> 0xc000
		LegacyF16ToF32 ?0x12343c00     -> 1.0
	`), named("packed bytes", `
		Dot4AddI8Packed 10 ?0x01ff0280 0x04030201 -> -113
		Dot4AddU8Packed 10 ?0x01ff0280 0x04030201 -> 911
		Unpack4x8.i32 0 ?0x80ff0201    -> 1 2 255 128
		Unpack4x8.i32 1 ?0x80ff0201    -> 1 2 -1 -128
		Pack4x8 0 ?0x101 -1 2 300      -> 0x2c02ff01
		Pack4x8 1 ?0x101 -1 2 300      -> 0xff0200ff
		Pack4x8 2 ?0x101 -200 -2 3     -> 0x03fe807f
	`), named("16 bits", `
		flags 0x800020
		add.i16 ?0xffff 2              -> 1
		mul.i16 ?0x101 0x101           -> 0x201
		ashr.i16 ?0x8000 3             -> 0xf000
		sdiv.i16 ?-7 2                 -> 0xfffd
		icmp_slt.i16 ?0x8000 0         -> 1
		sext.i16.i32 ?0x8000           -> -32768
		trunc.i16 ?0x12345             -> 0x2345
		IMin.i16 ?-1 1                 -> 0xffff
		Bfrev.i16 ?3                   -> 0xc000
		Countbits.i16 ?-1              -> 16
		FirstbitLo.i16 ?0              -> -1
		FirstbitHi.i16 ?0x50           -> 9
		FirstbitSHi.i16 ?-0x51         -> 9
		fadd.f16 ?2048.0 1.0           -> 2048.0
		fmul.f16 ?1.5 -2.0             -> -3.0
		fptrunc.f16 ?1.0001            -> 1.0
		fptosi.f16.i16 ?-2.5           -> 0xfffe
		sitofp.i16.f16 ?-3             -> -3.0
		IsInf.f16 ?0xfc00              -> 1
		IsNaN.f16 ?0x7e00              -> 1
		IsNormal.f16 ?0x3ff            -> 0
		Sin.f16 ?1.0                   -> ~0.8415
		Saturate.f16 ?1.5              -> 1.0
		FMad.f16 ?2.0 3.0 1.0          -> 7.0
		Dot2.f16 ?1.0 2.0 3.0 4.0      -> 11.0
		Dot2AddHalf 0.5 ?1024.0 1.0 4.0 1.0 -> 4097.5
		BitcastF16toI16 ?-2.0          -> 0xc000
		BitcastI16toF16 ?0x3c00        -> 1.0
		Unpack4x8.i16 1 ?0x80ff0201    -> 1 2 0xffff 0xff80
		Pack4x8.i16 2 ?0x101 -200 -2 3 -> 0x03fe807f
	`), named("minimum precision", `
		flags 0x20
		fmul.f16 (fptrunc.f16 ?1.5) -2.0 -> -3.0
		fptrunc.f16 ?0.75              -> 0.75
		fptosi.i32 (fptrunc.f16 ?-2.5) -> -2
		sext.i32 (sub.i16 ?1 3)        -> -2
		icmp_slt.i16 ?-1 0             -> 1
	`), named("64-bit integers", `
		add.i64 ?0xffffffff 1          -> 0x100000000L
		mul.i64 ?0x100000001 0x100000003 -> 0x400000003L
		udiv.i64 ?-1 0x100000000       -> 0xffffffffL
		sdiv.i64 ?-0x700000000 2       -> -0x380000000L
		srem.i64 ?-7 2                 -> -1L
		shl.i64 1 ?40                  -> 0x10000000000L
		ashr.i64 ?-0x100000000 36      -> -1L
		icmp_ult.i64 ?0x100000000 -1   -> 1
		sext.i64 ?-2                   -> -2L
		zext.i64 ?-2                   -> 0xfffffffeL
		uitofp.i64.f32 ?0x10000000000  -> 1099511627776.0
		fptosi.i64 ?-1099511627776.0   -> -0x10000000000L
		IMax.i64 ?-1 1                 -> 1L
		UMad.i64 ?0x100000000 3 1      -> 0x300000001L
		Bfrev.i64 ?3                   -> 0xc000000000000000L
		Countbits.i64 ?0x300000001     -> 3
		FirstbitLo.i64 ?0x500000000    -> 32
		FirstbitHi.i64 ?0x500000000    -> 29
		FirstbitHi.i64 ?1              -> 63
		FirstbitHi.i64 ?0              -> -1
		FirstbitSHi.i64 ?-2            -> 63
	`), named("doubles", `
		fadd.f64 ?1.0 1e-12            -> 1.000000000001D
		fdiv.f64 ?1.0 4.0              -> 0.25D
		Fma.f64 ?2.0 3.0 1.0           -> 7.0D
		FMax.f64 ?-1.0 2.0             -> 2.0D
		Saturate.f64 ?1.5              -> 1.0D
		fcmp_olt.f64 ?1.0 1.000000000001 -> 1
		fpext.f64 ?0.5                 -> 0.5D
		fptrunc.f64.f32 ?0.1           -> 0.1
		sitofp.f64 ?-3                 -> -3.0D
		MakeDouble.f64 ?0 0x40000000   -> 2.0D
		BitcastF64toI64 ?2.0           -> 0x4000000000000000L
		BitcastI64toF64 ?0x4000000000000000 -> 2.0D
		LegacyDoubleToFloat ?0.1       -> 0.1
		LegacyDoubleToSInt32 ?-2.9     -> -2
		LegacyDoubleToUInt32 ?3e9      -> 3000000000
	`))
}
