//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

const isolatedVariable = "CHAOS_ISOLATED"

func isolated() bool { return os.Getenv(isolatedVariable) != "" }

// isolate prepares to run this program again in namespaces of its own. There any user may
// mount disks to fill, nothing else can take a killed server's port, and no process or
// mount outlives the program.
func isolate(args ...string) *exec.Cmd {
	cmd := exec.Command("/proc/self/exe", args...)
	cmd.Env = append(os.Environ(), isolatedVariable+"=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWNET | unix.CLONE_NEWPID,
		Pdeathsig:   unix.SIGKILL,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	return cmd
}

// raiseLoopback brings up the only interface of a new network namespace.
func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return os.NewSyscallError("raising loopback", unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request))
}

// A disk is the path of a file system in memory, whose size can change under its users.
type disk string

const roomyDisk = "size=8g"

func (d disk) mount() error {
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return err
	}
	return os.NewSyscallError("mount", unix.Mount("tmpfs", string(d), "tmpfs", 0, roomyDisk))
}

func (d disk) unmount() error { return unix.Unmount(string(d), unix.MNT_DETACH) }

// fill shrinks the disk to what it holds, so that the kernel refuses every further page.
func (d disk) fill() error {
	for {
		var stat unix.Statfs_t
		if err := unix.Statfs(string(d), &stat); err != nil {
			return err
		}
		used := max(stat.Blocks-stat.Bfree, 1) // 0 would mean no limit
		// The size is refused if a write has come in between.
		if err := d.resize(fmt.Sprint("nr_blocks=", used)); !errors.Is(err, unix.EINVAL) {
			return err
		}
	}
}

func (d disk) free() error { return d.resize(roomyDisk) }

func (d disk) resize(option string) error {
	return os.NewSyscallError("remount", unix.Mount("", string(d), "", unix.MS_REMOUNT, option))
}
