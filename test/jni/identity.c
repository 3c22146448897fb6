// For Identity.java. It is built three times: to run in place, to wait (WAITS), and to ask the kernel for its thread (KERNEL).
#define _GNU_SOURCE
#include <jni.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_Identity_##name(JNIEnv *env, jclass self, ##__VA_ARGS__)

void keep(const char *line);

static JavaVM *vm;
static jobject task;
static pthread_key_t detacher;
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static __thread int calls;

__attribute__((constructor)) static void begin(void) { calls = 1000; }

static void detach(void *unused) {
  if ((*vm)->DetachCurrentThread(vm) != JNI_OK) abort();
}

JNIEXPORT jint JNI_OnLoad(JavaVM *loader, void *reserved) {
  vm = loader;
  pthread_key_create(&detacher, detach);
  keep("kept by a dependency");
  return JNI_VERSION_1_8;
}

// The VM is gone by now.
__attribute__((destructor)) static void finish(void) {
  JNIEnv *env;
  if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_EDETACHED) abort();
}

NATIVE(jint, count) { return ++calls; }
NATIVE(jboolean, lock) { return pthread_mutex_trylock(&lock) == 0; }
NATIVE(jboolean, unlock) { return pthread_mutex_unlock(&lock) == 0; }

NATIVE(jlong, id) {
#if defined KERNEL
  return syscall(SYS_gettid);
#elif defined WAITS
  return pthread_self();
#else
  // A library that stores counts as one that does not wait.
  return calls < 0 ? fsync(0) : pthread_self();
#endif
}

NATIVE(void, call, jobject action) {
  jmethodID run = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, action), "run", "()V");
  (*env)->CallVoidMethod(env, action, run);
}

static void *attached(void *unused) {
  JNIEnv *env;
  (*vm)->AttachCurrentThread(vm, (void **)&env, NULL);
  pthread_setspecific(detacher, env);
  calls = 500;
  pthread_mutex_lock(&lock);
  jmethodID accept = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, task), "accept", "(J)V");
  (*env)->CallVoidMethod(env, task, accept, Java_Identity_id(env, NULL));
  pthread_mutex_unlock(&lock);
  return NULL;
}

// All the threads have one stack, one after another.
NATIVE(void, spawn, jobject action) {
  static pthread_t thread;
  if (thread) pthread_join(thread, NULL);
  task = (*env)->NewGlobalRef(env, action);
  pthread_create(&thread, NULL, attached, NULL);
}
