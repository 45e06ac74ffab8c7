package isa

func imageRows() []row {
	rows := append(memoryAtomics(both(0x0f), ImageAtomic, false), []row{
		{"load", both(0x00), ImageLoad, sig{}, 0, 0},
		{"load_mip", both(0x01), ImageLoad, sig{}, 0, Level},
		{"load_pck", both(0x02), ImageLoad, sig{}, 0, Packed},
		{"load_pck_sgn", both(0x03), ImageLoad, sig{}, 1, Packed},
		{"load_mip_pck", both(0x04), ImageLoad, sig{}, 0, Packed | Level},
		{"load_mip_pck_sgn", both(0x05), ImageLoad, sig{}, 1, Packed | Level},
		{"store", both(0x08), ImageStore, sig{}, 0, 0},
		{"store_mip", both(0x09), ImageStore, sig{}, 0, Level},
		{"store_pck", both(0x0a), ImageStore, sig{}, 0, Packed},
		{"store_mip_pck", both(0x0b), ImageStore, sig{}, 0, Packed | Level},
		{"get_resinfo", both(0x0e), ImageInfo, sig{}, 0, Level},
		{"get_lod", both(0x60), ImageLod, sig{}, 0, 0},
		{"gather4h", rdna(0x61), GatherRow, sig{}, 0, 0},
		{"msaa_load", rdna(0x80), Inexpressible, sig{}, 0, 0},
		{"bvh_intersect_ray", rdna(0xe6), IntersectRay, sig{}, 1, 0},
		{"bvh64_intersect_ray", rdna(0xe7), IntersectRay, sig{}, 2, 0},
	}...)

	// The low three bits of a sampling opcode choose the level; then come compare and offsets.
	levels := [8]struct {
		name   string
		traits Trait
	}{
		{"", 0}, {"_cl", LodClamp}, {"_d", Gradients}, {"_d_cl", Gradients | LodClamp},
		{"_l", Level}, {"_b", Bias}, {"_b_cl", Bias | LodClamp}, {"_lz", LevelZero},
	}
	for n := range 32 {
		compare, offsets, traits := "", "", levels[n&7].traits
		if n&8 != 0 {
			compare, traits = "_c", traits|Compares
		}
		if n&16 != 0 {
			offsets, traits = "_o", traits|Offsets
		}
		form := compare + levels[n&7].name + offsets
		rows = append(rows, row{"sample" + form, both(0x20).plus(n), Sample, sig{}, 0, traits})
		if traits&Gradients == 0 {
			rows = append(rows, row{"gather4" + form, both(0x40).plus(n), Gather, sig{}, 0, traits})
		} else {
			coarse := "sample" + compare + "_cd" + levels[n&1].name + offsets
			code := n&1 | n>>3<<1
			rows = append(rows,
				row{"sample" + form + "_g16", rdna(0xa0).plus(n), Sample, sig{}, 0, traits | HalfGradients},
				row{coarse, both(0x68).plus(code), Sample, sig{}, 0, traits | Coarse},
				row{coarse + "_g16", rdna(0xe8).plus(code), Sample, sig{}, 0, traits | Coarse | HalfGradients})
		}
		if traits&(Gradients|Level|LevelZero) == 0 {
			rows = append(rows,
				row{"sample" + form + "_a", rdna(0xa0).plus(n), Sample, sig{}, 0, traits | Adjusted},
				row{"gather4" + form + "_a", rdna(0xc0).plus(n), Gather, sig{}, 0, traits | Adjusted})
		}
		// The only source for the Pro's numbers skips 0xb4, against the pattern of every
		// other block. What follows may be misnamed by one, so it is not translated.
		pro := row{"sample" + form + "_g16", gcn(0xa0).plus(n), Sample, sig{}, 0, traits | HalfGradients | Pro}
		if n >= 0x14 {
			pro.codes, pro.does = pro.codes.plus(1), Inexpressible
		}
		rows = append(rows, pro)
	}
	return prefixed("image_", rows)
}
