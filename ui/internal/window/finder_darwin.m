#import <Foundation/Foundation.h>
#import <objc/runtime.h>

#include "_cgo_export.h"

static void openURLs(id delegate, SEL selector, id application, NSArray *urls) {
	for (NSURL *url in urls) {
		if ([url isFileURL]) {
			plinthOpenDocument((char *)[[url path] fileSystemRepresentation]);
		}
	}
}

// AppKit hands Finder's open-documents event to the application's delegate. That is GLFW's, and lacks the method.
void listenToFinder(void) {
	NSAutoreleasePool *pool = [NSAutoreleasePool new];
	// AppKit would otherwise send the command line's words, flags' values too, as documents.
	[[NSUserDefaults standardUserDefaults] registerDefaults:[NSDictionary dictionaryWithObject:@"NO" forKey:@"NSTreatUnknownArgumentsAsOpen"]];
	class_addMethod(objc_getClass("GLFWApplicationDelegate"), sel_registerName("application:openURLs:"), (IMP)openURLs, "v@:@@");
	[pool drain];
}
