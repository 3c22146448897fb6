#include <jni.h>
#include <unistd.h>

__thread int calls;

JNIEXPORT jint JNICALL Java_Crossings_addElsewhere(JNIEnv *env, jclass type, jint a, jint b) {
  if (++calls == 0) usleep(1);
  return (unsigned)a + b;
}
