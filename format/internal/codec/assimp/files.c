//go:build !noassimp

#include <stdlib.h>
#include <string.h>

#include "_cgo_export.h"
#include "files.h"

// The bytes belong to Go's cache of fetched files, which lasts as long as the worker.
typedef struct {
	struct aiFile file;
	const char *data;
	size_t size, at;
} MemoryFile;

static size_t readFile(struct aiFile *file, char *into, size_t size, size_t count) {
	MemoryFile *f = (MemoryFile *)file;
	if (size == 0) {
		return 0;
	}
	if (count > (f->size - f->at) / size) {
		count = (f->size - f->at) / size;
	}
	memcpy(into, f->data + f->at, size * count);
	f->at += size * count;
	return count;
}

static size_t writeNothing(struct aiFile *file, const char *from, size_t size, size_t count) { return 0; }

static size_t tell(struct aiFile *file) { return ((MemoryFile *)file)->at; }

static size_t fileSize(struct aiFile *file) { return ((MemoryFile *)file)->size; }

static void flushNothing(struct aiFile *file) {}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
	MemoryFile *f = (MemoryFile *)file;
	size_t to = offset + (origin == aiOrigin_CUR ? f->at : origin == aiOrigin_END ? f->size : 0);
	if (to > f->size) {
		return aiReturn_FAILURE;
	}
	f->at = to;
	return aiReturn_SUCCESS;
}

static struct aiFile *openFile(struct aiFileIO *io, const char *name, const char *mode) {
	size_t size = 0;
	const char *data = mode[0] == 'r' ? plinthFetch((char *)name, &size) : NULL;
	MemoryFile *f = data ? malloc(sizeof *f) : NULL;
	if (!f) {
		return NULL;
	}
	*f = (MemoryFile){{readFile, writeNothing, tell, fileSize, seek, flushNothing, NULL}, data, size, 0};
	return &f->file;
}

static void closeFile(struct aiFileIO *io, struct aiFile *file) { free(file); }

struct aiFileIO *plinthFileIO(void) {
	static struct aiFileIO io = {openFile, closeFile, NULL};
	return &io;
}
