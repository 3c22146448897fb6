#include <jni.h>
#include <stdlib.h>
#include <string.h>

JNIEXPORT jint JNICALL Java_Crossings_add(JNIEnv *env, jclass type, jint a, jint b) { return (unsigned)a + b; }

JNIEXPORT jlong JNICALL Java_Crossings_callBack(JNIEnv *env, jclass type, jint times) {
  jmethodID next = (*env)->GetStaticMethodID(env, type, "next", "(I)I");
  jlong sum = 0;
  for (int i = 0; i < times; i++) sum += (*env)->CallStaticIntMethod(env, type, next, i);
  return sum;
}

JNIEXPORT jobject JNICALL Java_Crossings_allocate(JNIEnv *env, jclass type, jint size) {
  return (*env)->NewDirectByteBuffer(env, memset(malloc(size), 1, size), size);
}

long repeat(int (*function)(int), int times) {
  long sum = 0;
  for (int i = 0; i < times; i++) sum += function(i);
  return sum;
}
