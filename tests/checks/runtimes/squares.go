// Sums the squares up to its input, with a goroutine, a timer and some garbage for each.
package main

import (
	"fmt"
	"os/exec"
	"time"
)

func main() {
	var last, sum int
	fmt.Scan(&last)
	if err := exec.Command("true").Run(); err != nil {
		panic(err)
	}
	squares := make(chan int)
	for n := 1; n <= last; n++ {
		go func(n int) {
			time.Sleep(time.Millisecond)
			squares <- len(make([]byte, n*n<<10)) >> 10
		}(n)
	}
	for n := 1; n <= last; n++ {
		sum += <-squares
	}
	fmt.Println(sum)
}
