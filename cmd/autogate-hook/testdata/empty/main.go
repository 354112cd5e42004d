// Command empty is what the hook's start-up time is measured against.
package main

func main() {}
