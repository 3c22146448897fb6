// For Threads.java.
#include <errno.h>
#include <jni.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_Threads_##name(JNIEnv *env, jclass self, ##__VA_ARGS__)

static JavaVM *vm;
static int ends[2];
static __thread int calls;
static jobject task;

JNIEXPORT jint JNI_OnLoad(JavaVM *loader, void *reserved) {
  vm = loader;
  return pipe(ends) ? JNI_ERR : JNI_VERSION_1_8;
}

__attribute__((destructor)) static void finish(void) { if (task) puts("done"); }

NATIVE(jint, take) {
  char value;
  return read(ends[0], &value, 1) == 1 ? value : -1;
}

NATIVE(void, give, jint value) {
  if (write(ends[1], &value, 1) != 1) (*env)->FatalError(env, "cannot write");
}

NATIVE(jint, count) { return ++calls; }
NATIVE(void, setErrno, jint value) { errno = value; }
JNIEXPORT jint JNICALL Java_Threads_errno(JNIEnv *env, jclass self) { return errno; }

static void run(JNIEnv *env, jobject action) {
  (*env)->CallVoidMethod(env, action, (*env)->GetMethodID(env, (*env)->FindClass(env, "java/lang/Runnable"), "run", "()V"));
}

NATIVE(void, call, jobject action) {
  JNIEnv *found;
  if ((*vm)->GetEnv(vm, (void **)&found, JNI_VERSION_1_8) != JNI_OK || found != env) (*env)->FatalError(env, "another JNIEnv");
  run(env, action);
}

NATIVE(void, fill, jbyteArray bytes, jbyte value) {
  jsize length = (*env)->GetArrayLength(env, bytes);
  void *elements = (*env)->GetPrimitiveArrayCritical(env, bytes, NULL);
  usleep(20000);
  memset(elements, value, length);
  (*env)->ReleasePrimitiveArrayCritical(env, bytes, elements, 0);
}

// Gives the number of things that went wrong.
static void *attached(void *number) {
  char name[16];
  JavaVMAttachArgs settings = {JNI_VERSION_1_8, name, NULL};
  JNIEnv *env, *again;
  snprintf(name, sizeof name, "from C %ld", (long)number);
  long failures = (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_EDETACHED;
  (number ? (*vm)->AttachCurrentThread : (*vm)->AttachCurrentThreadAsDaemon)(vm, (void **)&env, &settings);
  failures += (*vm)->GetEnv(vm, (void **)&again, JNI_VERSION_1_8) != JNI_OK || again != env;
  failures += !(*env)->FindClass(env, "Threads");
  run(env, task);
  failures += (*vm)->DetachCurrentThread(vm) != JNI_OK;
  failures += (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_EDETACHED;
  return (void *)failures;
}

NATIVE(jint, spawn, jobject action, jint count) {
  pthread_t threads[count];
  long total = 0, failures;
  task = (*env)->NewGlobalRef(env, action);
  for (long i = 0; i < count; i++) pthread_create(&threads[i], NULL, attached, (void *)i);
  for (int i = 0; i < count; i++) pthread_join(threads[i], (void **)&failures), total += failures;
  return total;
}

// For Linking.java.
void later(void *(*function)(void *)) {
  usleep(1000);
  function(NULL);
}
