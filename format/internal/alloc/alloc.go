// Package alloc allocates the large arrays of a model.
package alloc

import "unsafe"

// Make is make, for an array that is about to be filled. A program that has just started spends more time in getting
// its memory, a page at a time, than in reading a binary file; so a large array asks for huge pages.
func Make[T any](count int) []T {
	const hugePageSize = 2 << 20
	items := make([]T, count)
	if count == 0 {
		return items
	}
	if size := count * int(unsafe.Sizeof(items[0])); size >= hugePageSize {
		bytes := unsafe.Slice((*byte)(unsafe.Pointer(&items[0])), size)
		inner := bytes[-uintptr(unsafe.Pointer(&bytes[0]))%hugePageSize:]
		adviseHugePages(inner[:len(inner)/hugePageSize*hugePageSize])
	}
	return items
}

const pageBits, pageSize = 15, 1 << 15

// A List grows without moving what it holds, for a file that does not say how much is to come.
type List[T any] struct {
	pages  [][]T
	length int
}

// Len returns the number of items.
func (l *List[T]) Len() int { return l.length }

// At returns an item. The pointer is good until the next Add.
func (l *List[T]) At(i int) *T { return &l.pages[i>>pageBits][i&(pageSize-1)] }

// Add puts an item at the end.
func (l *List[T]) Add(item T) {
	page := l.length >> pageBits
	if page == len(l.pages) {
		l.pages = append(l.pages, make([]T, 0, min(page, 1)*pageSize)) // the first grows, since most lists are short
	}
	l.pages[page] = append(l.pages[page], item)
	l.length++
}

// Drain returns the items as one slice, and empties the list.
func (l *List[T]) Drain() []T {
	all := Make[T](l.length)
	for i, page := range l.pages {
		copy(all[i*pageSize:], page)
	}
	*l = List[T]{}
	return all
}
