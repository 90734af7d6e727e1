// Package cocoa sends messages to macOS's Objective-C frameworks. It uses no cgo, so its callers are checked on any system.
package cocoa

import (
	"context"
	"runtime"
	"strings"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"
)

// Load loads one of the system's frameworks.
func Load(name string) error {
	_, err := purego.Dlopen("/System/Library/Frameworks/"+name+".framework/"+name, purego.RTLD_GLOBAL|purego.RTLD_LAZY)
	return err
}

var loadFoundation = sync.OnceValue(func() error { return Load("Foundation") })

// Do does work with a pool for the objects that it does not keep. A pool belongs to one thread.
func Do(work func() error) error {
	if err := loadFoundation(); err != nil {
		return err
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer Send(Send(Class("NSAutoreleasePool"), "new"), "drain")
	return work()
}

// Class returns a class as a receiver of messages.
func Class(name string) objc.ID { return objc.ID(objc.GetClass(name)) }

// Send sends a message whose answer is an object, or nothing.
func Send(to objc.ID, message string, arguments ...any) objc.ID {
	return to.Send(objc.RegisterName(message), arguments...)
}

// Integer sends a message whose answer is an NSInteger.
func Integer(to objc.ID, message string, arguments ...any) int {
	return objc.Send[int](to, objc.RegisterName(message), arguments...)
}

// Await waits for what a completion handler sends.
func Await[T any](ctx context.Context, answer <-chan T) (value T, err error) {
	select {
	case value = <-answer:
		return value, nil
	case <-ctx.Done():
		return value, context.Cause(ctx)
	}
}

// String returns an NSString. For text that is not UTF-8 there would be none, which ends the process that passes it on.
func String(text string) objc.ID {
	return Send(Class("NSString"), "stringWithUTF8String:", strings.ToValidUTF8(text, "\uFFFD"))
}

// Text returns an NSString's text, or "" for nil.
func Text(text objc.ID) string {
	if text == 0 {
		return ""
	}
	return objc.Send[string](text, objc.RegisterName("UTF8String"))
}

// Array returns an NSArray.
func Array(items ...objc.ID) objc.ID {
	array := Send(Class("NSMutableArray"), "array")
	for _, item := range items {
		Send(array, "addObject:", item)
	}
	return array
}

// Block is the beginning of a block that the system has made, as the ABI lays it out.
type Block struct {
	class        uintptr
	flags, spare int32
	invoke       uintptr
}

// Call calls the block with integer arguments.
func (b *Block) Call(arguments ...uintptr) {
	purego.SyscallN(b.invoke, append([]uintptr{uintptr(unsafe.Pointer(b))}, arguments...)...)
}
