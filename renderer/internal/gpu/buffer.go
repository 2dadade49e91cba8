package gpu

import (
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// minBufferSize gives an empty buffer some storage, which drivers want of one that is bound.
const minBufferSize = 16

// A Buffer is an OpenGL buffer object. Its zero value has no storage.
type Buffer struct {
	ID   uint32
	Size int // bytes
}

// SizeOf returns the size of a T in bytes.
func SizeOf[T any]() int { return int(unsafe.Sizeof(*new(T))) }

// Resize moves the content, or as much as fits, to a new object. If that fails, the buffer stays as it was.
func (b *Buffer) Resize(size int) error {
	resized := Buffer{ID: generate(gl.GenBuffers), Size: size}
	gl.BindBuffer(gl.COPY_WRITE_BUFFER, resized.ID)
	gl.BufferData(gl.COPY_WRITE_BUFFER, max(size, minBufferSize), nil, gl.STATIC_DRAW)
	if err := Error("allocating a buffer"); err != nil {
		resized.Release()
		return err
	}
	if kept := min(b.Size, size); kept > 0 {
		gl.BindBuffer(gl.COPY_READ_BUFFER, b.ID)
		gl.CopyBufferSubData(gl.COPY_READ_BUFFER, gl.COPY_WRITE_BUFFER, 0, 0, kept)
	}
	b.Release()
	*b = resized
	return nil
}

// Write copies values into the buffer, from the element at that index.
func Write[T any](b *Buffer, first int, values []T) {
	if len(values) > 0 {
		gl.BindBuffer(gl.COPY_WRITE_BUFFER, b.ID)
		gl.BufferSubData(gl.COPY_WRITE_BUFFER, first*SizeOf[T](), len(values)*SizeOf[T](), unsafe.Pointer(&values[0]))
	}
}

// Stream replaces the content. It orphans the old storage, so that the GPU need not finish with it first.
func Stream[T any](b *Buffer, values []T) {
	if b.ID == 0 {
		b.ID = generate(gl.GenBuffers)
	}
	b.Size = len(values) * SizeOf[T]()
	gl.BindBuffer(gl.COPY_WRITE_BUFFER, b.ID)
	gl.BufferData(gl.COPY_WRITE_BUFFER, max(b.Size, minBufferSize), nil, gl.STREAM_DRAW)
	Write(b, 0, values)
}

// Release frees the buffer.
func (b *Buffer) Release() {
	remove(gl.DeleteBuffers, b.ID)
	*b = Buffer{}
}

// A BufferTexture lets a shader index a buffer of any length.
type BufferTexture struct {
	Buffer
	texture, format uint32
	unit            Unit
}

// NewBufferTexture returns an empty one, whose texels have that internal format.
func NewBufferTexture(format uint32, unit Unit) BufferTexture {
	b := BufferTexture{texture: generate(gl.GenTextures), format: format, unit: unit}
	Upload(&b, []byte{})
	return b
}

// Upload streams values into a buffer texture, and binds it.
func Upload[T any](b *BufferTexture, values []T) {
	Stream(&b.Buffer, values)
	b.Attach()
}

// Attach binds the texture, and points it at the buffer's present storage.
func (b *BufferTexture) Attach() {
	b.Bind()
	gl.TexBuffer(gl.TEXTURE_BUFFER, b.format, b.ID)
}

// Bind binds the texture to its unit.
func (b *BufferTexture) Bind() { b.unit.Bind(gl.TEXTURE_BUFFER, b.texture) }

// Release frees the texture and its buffer.
func (b *BufferTexture) Release() {
	b.Buffer.Release()
	remove(gl.DeleteTextures, b.texture)
	b.texture = 0
}

// A VertexArray is an OpenGL vertex array object.
type VertexArray uint32

// NewVertexArray returns one with no attributes.
func NewVertexArray() VertexArray { return VertexArray(generate(gl.GenVertexArrays)) }

// Bind makes it current.
func (a VertexArray) Bind() { gl.BindVertexArray(uint32(a)) }

// Release frees the array, and none of its buffers.
func (a *VertexArray) Release() {
	remove(gl.DeleteVertexArrays, uint32(*a))
	*a = 0
}

// A VertexStream is a vertex array of interleaved floats that is filled anew for each draw.
type VertexStream struct {
	array  VertexArray
	buffer Buffer
}

// NewVertexStream takes how many floats each attribute has.
func NewVertexStream(perInstance bool, widths ...int32) VertexStream {
	s := VertexStream{array: NewVertexArray()}
	Stream(&s.buffer, []byte{})
	s.array.Bind()
	gl.BindBuffer(gl.ARRAY_BUFFER, s.buffer.ID)
	var stride, offset int32
	for _, width := range widths {
		stride += 4 * width
	}
	for location, width := range widths {
		gl.EnableVertexAttribArray(uint32(location))
		gl.VertexAttribPointerWithOffset(uint32(location), width, gl.FLOAT, false, stride, uintptr(offset))
		if perInstance {
			gl.VertexAttribDivisor(uint32(location), 1)
		}
		offset += 4 * width
	}
	gl.BindVertexArray(0)
	return s
}

// StreamVertices fills a stream, and makes it the current vertex array.
func StreamVertices[T any](s *VertexStream, values []T) {
	Stream(&s.buffer, values)
	s.array.Bind()
}

// Release frees the array and its buffer.
func (s *VertexStream) Release() {
	s.array.Release()
	s.buffer.Release()
}
