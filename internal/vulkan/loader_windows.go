package vulkan

import "golang.org/x/sys/windows"

func loaderSymbol(name string) (uintptr, error) {
	symbol := windows.NewLazySystemDLL("vulkan-1.dll").NewProc(name)
	if err := symbol.Find(); err != nil {
		return 0, err
	}
	return symbol.Addr(), nil
}
