#include <jni.h>
#include <sys/syscall.h>
#include <unistd.h>

__thread int calls;

JNIEXPORT jint JNICALL Java_Crossings_addElsewhere(JNIEnv *env, jclass type, jint a, jint b) {
  if (++calls == 0) syscall(SYS_gettid);
  return (unsigned)a + b;
}
