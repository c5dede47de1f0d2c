// Allocates quickly beside a small live heap, so that Go's cycles follow each other closely.
package main

import "time"

var recent = make([]*[16]*int, 20000)

func main() {
	for end := time.Now().Add(6 * time.Second); time.Now().Before(end); time.Sleep(time.Millisecond) {
		for at := range recent {
			recent[at] = new([16]*int)
		}
	}
}
