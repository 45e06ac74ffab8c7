package durable

import "os"

// Windows itself refuses to delete a file that is open.

func markInUse(*os.File) {}

func inUse(string) bool { return false }
