package window

/*
#include <stdarg.h>
#include <stdio.h>

// cimgui-go's prebuilt archive was made against glibc 2.38, which renamed sscanf. Older ones lack the new name.
// The label keeps a newer glibc's header from renaming this call too.
extern int plainVsscanf(const char *, const char *, va_list) __asm__("vsscanf");

__attribute__((weak)) int __isoc23_sscanf(const char *text, const char *format, ...) {
	va_list arguments;
	va_start(arguments, format);
	int count = plainVsscanf(text, format, arguments);
	va_end(arguments);
	return count;
}
*/
import "C"
