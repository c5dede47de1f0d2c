// Writes an execution trace or an unpacked heap profile of about this size:
// recorded trace|heap FILE MEGABYTES.
package main

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"strconv"
	"time"
)

var recent [4096][]*int

// Each path is another stack.
//
//go:noinline
func branch(depth, path int) []*int {
	if depth == 0 {
		return make([]*int, 64)
	}
	if path%2 == 0 {
		return branch(depth-1, path/2)
	}
	return branch(depth-1, path/2)
}

func main() {
	file, _ := os.Create(os.Args[2])
	megabytes, _ := strconv.Atoi(os.Args[3])
	if os.Args[1] == "heap" {
		runtime.MemProfileRate = 1
		for path := range megabytes * 22_000 {
			recent[path%len(recent)] = branch(20, path)
		}
		runtime.GC()
		var packed bytes.Buffer
		pprof.Lookup("heap").WriteTo(&packed, 0)
		unpacked, _ := gzip.NewReader(&packed)
		io.Copy(file, unpacked)
		return
	}
	trace.Start(file)
	requests := make(chan int)
	for range 8 {
		go func() {
			for request := range requests {
				recent[request%len(recent)] = branch(3, request)
			}
		}()
	}
	for request := 0; ; request++ {
		requests <- request
		if request%1000 == 0 {
			if info, _ := file.Stat(); info.Size() >= int64(megabytes)*1e6 {
				break
			}
			time.Sleep(time.Millisecond)
		}
	}
	trace.Stop()
}
