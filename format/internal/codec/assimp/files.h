#include <assimp/cfileio.h>

// Returns file callbacks that get each file whole from Go's plinthFetch.
struct aiFileIO *plinthFileIO(void);
