// Package pack defines the objects of a library's store. Each ends with its own listing, which is all that
// the index keeps of it.
//
// # Names
//
// A shader id is the SHA-256 of the shader's own bytes, and a module id that of the SPIR-V. A build key is
// a hash of the shader id, instruction set, stage, supplied state and quirks, the profile's options, the
// contract's version and the digests of that front end's output. An external translator's identity
// replaces the quirks, options and versions, and a blocked shader's key is of its id and the reason. A
// compile key is a hash of a device's identity and the names of a variant and a pipeline. A result maps a
// key to a module and its reflection, or to a refusal. A crash or a timeout leaves no result, so the next
// build tries again.
//
// # Objects
//
// An object's key is a kind, a slash and 16 hex digits. Names are random, or a hash of a random one, and
// are never used twice. An object never changes. Users' text appears only inside objects, and other keys
// in the store are ignored. The kinds are:
//
//   - sources: a pack of up to 2,000 new shaders or captured modules, or 16 MiB of them.
//   - states: the same, of other captured objects.
//   - modules: a pack of one shard's results, and of the modules that the store lacked.
//   - inputs: a pack of up to 256 pipelines to compile, or 16 MiB of them, with all that they need. It is
//     kept until their jobs end.
//   - compiled: a pack of a compile shard's results, and of the driver's cache entries that the store
//     lacked.
//   - lists: the members of a distinct dump, or of a set of pipelines to compile.
//   - plays: the pipelines and misses of a dump with play logs or captures; see package plays.
//   - jobs: JSON with number (its order), game, batch, list (a key; none for a rebuild), plays (a key),
//     logged or captured (their counts), compile (a device, and the keys of its list and inputs), profiles
//     (resolved), lifted (the fixes that went when it began), replaces (jobs to remove when it is done),
//     shaders, skipped, skipped_kinds, unread, more_unread and created.
//   - ends: JSON under an ended job's name, with state, ended, counts, profiles and failures (build keys
//     and reasons).
//   - removals: JSON with jobs. gc keeps it, so that a late write of a job cannot undo it.
//   - renames: JSON with number (in the order of jobs), game, its former names, and the jobs that are now
//     that game's. The highest number holds.
//   - fixes: JSON with number, game, lifted, and the fixes of a client and of the server, each as own
//     (those that name the game) and shared (a key). A game's highest number holds, whatever becomes of
//     its jobs, and gc deletes the earlier ones.
//   - fixlists: JSON of a distinct list of fixes that name no game.
//   - spares/KIND: a copy of each record of the six kinds above, which stands in if the record is lost.
//   - leases: JSON of the store's lease. gc writes the keys that it condemns into the lease before it
//     deletes any, so a deposed coordinator cannot condemn, and its successor deletes what it had
//     condemned.
//
// A game is the union of the lists and plays of its jobs that are neither cancelled nor removed.
//
// Every object is its blocks, if it has any, then its listing, then a trailer of four words: the listing's
// size, the format version, a checksum of the listing and those two, and "SCOB". Numbers are unsigned,
// little-endian and 32 bits wide, and checksums are CRC-32C.
//
// # Versions
//
// The format version is 1, or 2 in a store that has fixes, 3 in one that has captures, 4 in one that has
// compile jobs, and 5 after a rename. So a release that would overlook one of those refuses the store.
//
// In version 1 each job had a key "fixes", and the game's latest job counted. A coordinator that opens
// such a store writes objects for them, and then writes those jobs again without the key. That is the only
// time that an object changes.
//
// # Packs
//
// A block is up to 1 MiB, or one larger item, in the block format of S2. A span is three numbers: a block,
// an offset in it once decompressed, and a size. The listing has these sections:
//
//  1. The counts of blocks, blobs and results, then the 16-character name of the job or upload that made
//     the pack.
//  2. For each block, 12 bytes: its stored size, its decompressed size, and the checksum of the stored
//     bytes.
//  3. For each blob, 48 bytes: a shader id or module id, its plain size and its span. A module is stored
//     as package spvpack packs it.
//  4. For each result, 76 bytes: a build key, a module id, and the span of its binary reflection. The
//     module may be in another pack.
//  5. Notes. A refusal's result has the block 0xffffffff and a span in this section: a byte of kind, a
//     byte of the mnemonic's length, the offset, the mnemonic and the reason. A compiled pipeline's result
//     has the block 0xfffffffe, and its span is the SHA-256 of each entry that it needs.
//
// An external translator's result has JSON in place of reflection: the shader's other hashes, and the
// files written beside the module.
//
// In an input pack, each result is a pipeline to compile. Its key is the hash of the variant's name and
// the pipeline's, its module is the pipeline's object, and JSON gives the variant and the limits that it
// needs. A pipeline that the device lacks something for is refused as unsupported, and one that failed as
// blocked.
//
// # Lists
//
// A list's members are sorted by id, state, instruction set and stage. Each is a shader id, a byte of
// instruction set, a byte of stage, its state, and its name in the dump. The last two start with their
// length as a varint. A logged miss has no name, and a dump of only pipelines has an empty list.
//
// A job of captures lists every object that its runs need, each with 0x80 plus its kind in place of an
// instruction set. The job's one profile is "captured", whose result for a module is that module, checked.
// A compile job lists every pipeline that its game had, and the latest one for a device is that device's
// compiled cache.
package pack
