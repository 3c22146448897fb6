// For Addresses.java.
#include <jni.h>
#include <stdlib.h>
#include <unistd.h>

#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_Addresses_##name(JNIEnv *env, jclass self, ##__VA_ARGS__)

static jfieldID fd(JNIEnv *env) { return (*env)->GetFieldID(env, (*env)->FindClass(env, "java/io/FileDescriptor"), "fd", "I"); }

NATIVE(jlong, malloc, jlong size) { return (jlong)malloc(size); }
NATIVE(jobject, wrap, jlong address, jint size) { return (*env)->NewDirectByteBuffer(env, (void *)address, size); }
NATIVE(jlong, addressOf, jobject buffer) { return (jlong)(*env)->GetDirectBufferAddress(env, buffer); }

NATIVE(jlong, sum, jlong address, jint size) {
  jlong sum = 0;
  for (int i = 0; i < size; i++) sum += ((unsigned char *)address)[i];
  return sum;
}

NATIVE(jint, writeTo, jobject descriptor, jbyte value) { return write((*env)->GetIntField(env, descriptor, fd(env)), &value, 1); }
NATIVE(jlong, position, jobject descriptor) { return lseek((*env)->GetIntField(env, descriptor, fd(env)), 0, SEEK_CUR); }

NATIVE(void, pipe, jobject source, jobject sink) {
  int ends[2];
  if (pipe(ends)) return;
  (*env)->SetIntField(env, source, fd(env), ends[0]);
  (*env)->SetIntField(env, sink, fd(env), ends[1]);
}

// Node's executable has a function of this name.
unsigned uv_version(void) { return 7; }
NATIVE(jint, ownVersion) { return uv_version(); }

NATIVE(jboolean, findsVm) {
  JavaVM *found, *own;
  jsize count;
  (*env)->GetJavaVM(env, &own);
  return JNI_GetCreatedJavaVMs(&found, 1, &count) == JNI_OK && count == 1 && found == own;
}
