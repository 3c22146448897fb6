// The other half of Natives.java. It is compiled with -O2, so that some JNI calls become tail calls.
#include <jni.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define JNI(name, ...) (*env)->name(env __VA_OPT__(,) __VA_ARGS__)
#define NATIVE(type, name, ...) JNIEXPORT type Java_Natives_##name(JNIEnv *env, jclass self, ##__VA_ARGS__)
#define STATIC(name, descriptor) JNI(GetStaticMethodID, natives, name, descriptor)
#define STRING "Ljava/lang/String;"
#define OBJECT "Ljava/lang/Object;"

static JavaVM *theVm;
static jclass natives;

static jstring format(JNIEnv *env, const char *pattern, ...) {
  char text[500];
  va_list args;
  va_start(args, pattern);
  vsnprintf(text, sizeof text, pattern, args);
  va_end(args);
  return JNI(NewStringUTF, text);
}

static void say(JNIEnv *env, jobject text) { JNI(CallStaticVoidMethod, natives, STATIC("say", "(" OBJECT ")V"), text); }
static jint doubled(JNIEnv *env, jclass self, jint value) { return 2 * value; }

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) {
  JNIEnv *env;
  theVm = vm;
  if ((*vm)->GetEnv(vm, (void **)&env, 0x7f0000) != JNI_EVERSION) return JNI_ERR;
  if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_OK) return JNI_ERR;
  natives = JNI(NewGlobalRef, JNI(FindClass, "Natives"));
  JNINativeMethod method = {"registered", "(I)I", doubled};
  return JNI(RegisterNatives, natives, &method, 1) == JNI_OK ? JNI_VERSION_1_8 : JNI_ERR;
}

NATIVE(jint, version) {
  JavaVM *vm;
  JNIEnv *attached;
  JNI(GetJavaVM, &vm);
  (*vm)->AttachCurrentThread(vm, (void **)&attached, NULL);
  return vm == theVm && attached == env && (*vm)->DetachCurrentThread(vm) == JNI_ERR ? JNI(GetVersion) : 0;
}

NATIVE(jstring, primitives, jboolean z, jbyte b, jchar c, jshort s, jint i, jlong j, jfloat f, jdouble d) {
  return format(env, "%d %d %d %d %d %ld %g %g", z, b, c, s, i, j, f, d);
}

NATIVE(jbyte, narrow, jint value) { return value; }
NATIVE(jint, add, jint a, jint b) { return a + b; }
NATIVE(jlong, overloaded__J, jlong value) { return value + 1; }
NATIVE(jlong, overloaded___3Ljava_lang_String_2_3I, jarray a, jarray b) {
  return JNI(GetArrayLength, a) * JNI(GetArrayLength, b);
}
NATIVE(jint, _0b2ec_1_00024) { return 7; }
NATIVE(void, unregister) { JNI(UnregisterNatives, self); }

NATIVE(void, registerWrongly, jstring name, jstring descriptor) {
  JNINativeMethod method = {(char *)JNI(GetStringUTFChars, name, NULL), (char *)JNI(GetStringUTFChars, descriptor, NULL), doubled};
  JNI(RegisterNatives, self, &method, 1);
}

NATIVE(jboolean, holdsOwnLock) {
  jclass thread = JNI(FindClass, "java/lang/Thread");
  return JNI(CallStaticBooleanMethod, thread, JNI(GetStaticMethodID, thread, "holdsLock", "(" OBJECT ")Z"), self);
}

// Sets the instance field, and copies it to the static one and back.
#define FIELD(Type, name, NAME, descriptor, value) { \
    jfieldID own = JNI(GetFieldID, natives, name, descriptor), shared = JNI(GetStaticFieldID, natives, NAME, descriptor); \
    JNI(Set##Type##Field, self, own, value); \
    JNI(SetStatic##Type##Field, natives, shared, JNI(Get##Type##Field, self, own)); \
    JNI(Set##Type##Field, self, own, JNI(GetStatic##Type##Field, natives, shared)); \
  }

NATIVE(void, fields) {
  FIELD(Boolean, "z", "Z", "Z", JNI_TRUE) FIELD(Byte, "b", "B", "B", -5) FIELD(Char, "c", "C", "C", 0xfff0)
  FIELD(Short, "s", "S", "S", -300) FIELD(Int, "i", "I", "I", -70000) FIELD(Long, "j", "J", "J", 0x7123456789abcdefL)
  FIELD(Float, "f", "F", "F", 1.25f) FIELD(Double, "d", "D", "D", -1e100) FIELD(Object, "l", "L", OBJECT, self)
}

static jobject callWithList(JNIEnv *env, jmethodID method, ...) {
  va_list args;
  va_start(args, method);
  jobject result = JNI(CallStaticObjectMethodV, natives, method, args);
  va_end(args);
  return result;
}

NATIVE(void, calls) {
  jmethodID many = STATIC("many", "(ZBCSIJFD" OBJECT "DDDDDDFDI)" STRING);
#define ARGUMENTS 1, -1, 65535, -2, -3, -(1LL << 62) - 1, 0.1f, 0.2, self, 1., 2., 3., 4., 5., 6., 7.5f, 8., -9
  say(env, JNI(CallStaticObjectMethod, self, many, ARGUMENTS));
  say(env, callWithList(env, many, ARGUMENTS));
  jvalue values[] = {{.z = 1}, {.b = -1}, {.c = 65535}, {.s = -2}, {.i = -3}, {.j = -4}, {.f = 0.1f}, {.d = 0.2}, {.l = NULL},
                     {.d = 1}, {.d = 2}, {.d = 3}, {.d = 4}, {.d = 5}, {.d = 6}, {.f = 7.5f}, {.d = 8}, {.i = -9}};
  say(env, JNI(CallStaticObjectMethodA, self, many, values));
#define RESULT(Type, name, descriptor) JNI(CallStatic##Type##Method, self, STATIC(name, descriptor))
  say(env, format(env, "%d %d %d %d %ld %g %g", RESULT(Boolean, "yes", "()Z"), RESULT(Byte, "minusByte", "()B"),
                  RESULT(Char, "highChar", "()C"), RESULT(Short, "minusShort", "()S"), RESULT(Long, "bigLong", "()J"),
                  RESULT(Float, "half", "()F"), RESULT(Double, "third", "()D")));
}

NATIVE(jstring, objects) {
  jclass base = JNI(FindClass, "Natives$Base"), derived = JNI(FindClass, "Natives$Derived");
  jclass greeter = JNI(FindClass, "Natives$Greeter");
  JNI(FindClass, "Natives$Lazy");
  jmethodID which = JNI(GetMethodID, base, "which", "()I");
  jfieldID made = JNI(GetFieldID, derived, "made", STRING);
  jobject object = JNI(NewObject, derived, JNI(GetMethodID, derived, "<init>", "(" STRING "F)V"), format(env, "made"), 2.5f);
  say(env, JNI(GetObjectField, object, made));
  say(env, JNI(GetObjectField, JNI(AllocObject, derived), made));
  say(env, JNI(CallObjectMethod, object, JNI(GetMethodID, derived, "greet", "()" STRING)));
  say(env, JNI(CallObjectMethodA, object, JNI(GetMethodID, greeter, "greet", "()" STRING), NULL));
  say(env, JNI(GetModule, JNI(FindClass, "[[Ljava/lang/String;")));
  return format(env, "%d %d %d %d%d%d%d%d%d%d", JNI(CallIntMethod, object, which), JNI(CallNonvirtualIntMethod, object, base, which),
                JNI(GetStaticIntField, derived, JNI(GetStaticFieldID, derived, "LIMIT", "I")),
                JNI(IsSameObject, JNI(GetSuperclass, JNI(GetObjectClass, object)), base), JNI(GetSuperclass, greeter) == NULL,
                JNI(IsAssignableFrom, derived, greeter), JNI(IsAssignableFrom, base, derived), JNI(IsInstanceOf, object, greeter),
                JNI(IsInstanceOf, NULL, base), JNI(IsInstanceOf, self, base));
}

// The text goes through modified UTF-8 and through UTF-16.
NATIVE(jstring, strings, jstring text) {
  jboolean isCopy;
  const char *utf = JNI(GetStringUTFChars, text, &isCopy);
  say(env, format(env, "%d %d %zu %d", JNI(GetStringLength, text), JNI(GetStringUTFLength, text), strlen(utf), isCopy));
  jstring copy = JNI(NewStringUTF, utf);
  JNI(ReleaseStringUTFChars, text, utf);
  const jchar *units = JNI(GetStringChars, copy, NULL);
  jstring result = JNI(NewString, units, JNI(GetStringLength, copy));
  JNI(ReleaseStringChars, copy, units);
  return result;
}

NATIVE(jstring, region, jstring text, jint start, jint length) {
  char utf[20];
  jchar units[5];
  JNI(GetStringUTFRegion, text, start, length, utf);
  if (JNI(ExceptionCheck)) return NULL;
  JNI(GetStringRegion, text, start, length, units);
  const jchar *all = JNI(GetStringCritical, text, NULL);
  jchar first = all[0];
  JNI(ReleaseStringCritical, text, all);
  return format(env, " %s %x %c", utf, units[1], first);
}

#define ARRAY(index, Type, type, a, b) { \
    type in[] = {a, b}, out; \
    jarray array = JNI(New##Type##Array, 4); \
    JNI(Set##Type##ArrayRegion, array, 1, 2, in); \
    JNI(Get##Type##ArrayRegion, array, 2, 1, &out); \
    type *all = JNI(Get##Type##ArrayElements, array, NULL); \
    all[3] = out; \
    JNI(Release##Type##ArrayElements, array, all, 0); \
    JNI(SetObjectArrayElement, result, index, array); \
  }

NATIVE(jobjectArray, arrays, jintArray numbers, jdoubleArray reals) {
  jobjectArray result = JNI(NewObjectArray, 10, JNI(FindClass, "java/lang/Object"), self);
  ARRAY(0, Boolean, jboolean, 0, 1) ARRAY(1, Byte, jbyte, -1, 2) ARRAY(2, Char, jchar, 'a', 'b')
  ARRAY(3, Short, jshort, -3, 4) ARRAY(4, Int, jint, -5, 6) ARRAY(5, Long, jlong, -7, 1LL << 61)
  ARRAY(6, Float, jfloat, 0.5f, 8) ARRAY(7, Double, jdouble, 0.25, 9)
  JNI(SetObjectArrayElement, result, 8, JNI(GetObjectArrayElement, result, 4));
  jint *all = JNI(GetIntArrayElements, numbers, NULL);
  all[0] = 10;
  JNI(ReleaseIntArrayElements, numbers, all, JNI_COMMIT);
  all[1] = 20;
  JNI(ReleaseIntArrayElements, numbers, all, JNI_ABORT);
  jdouble *inPlace = JNI(GetPrimitiveArrayCritical, reals, NULL);
  inPlace[1] += inPlace[0];
  JNI(ReleasePrimitiveArrayCritical, reals, inPlace, 0);
  return result;
}

NATIVE(void, fail, jint how, jobject with) {
  jint none;
  switch (how) {
    case 0: JNI(ThrowNew, JNI(FindClass, "java/io/IOException"), "from C"); break;
    case 1: JNI(Throw, with); break;
    case 2: JNI(CallStaticVoidMethod, self, STATIC("boom", "()V")); break;
    case 3: JNI(FindClass, "no/Such"); break;
    case 4: JNI(GetMethodID, self, "yes", "()Z"); break;
    case 5: STATIC("yes", "()I"); break;
    case 6: JNI(GetFieldID, self, "i", "J"); break;
    case 7: JNI(GetStaticFieldID, self, "i", "I"); break;
    case 8: JNI(GetObjectArrayElement, with, 1); break;
    case 9: JNI(SetObjectArrayElement, with, 0, self); break;
    case 10: JNI(GetIntArrayRegion, JNI(NewIntArray, 2), 2, 1, &none); break;
    case 11: JNI(NewIntArray, -1); break;
    case 12: JNI(AllocObject, JNI(FindClass, "java/lang/Number")); break;
    case 13: JNI(MonitorExit, with); break;
  }
}

NATIVE(jstring, recover) {
  JNI(CallStaticVoidMethod, self, STATIC("boom", "()V"));
  jthrowable thrown = JNI(ExceptionOccurred);
  JNI(ExceptionClear);
  say(env, thrown);
  JNI(ThrowNew, JNI(FindClass, "java/lang/Error"), NULL);
  jboolean wasPending = JNI(ExceptionCheck);
  JNI(ExceptionDescribe);
  return format(env, "%d %d", wasPending, JNI(ExceptionCheck));
}

NATIVE(jstring, references) {
  jobject local = format(env, "local"), held = format(env, "global"), lost = format(env, "lost");
  jobject global = JNI(NewGlobalRef, held);
  jweak weakHeld = JNI(NewWeakGlobalRef, held), weakLost = JNI(NewWeakGlobalRef, lost);
  JNI(DeleteLocalRef, held);
  JNI(DeleteLocalRef, lost);
  JNI(PushLocalFrame, 4);
  jweak weakInner = JNI(NewWeakGlobalRef, format(env, "inner"));
  jobject kept = JNI(PopLocalFrame, format(env, "kept"));
  JNI(EnsureLocalCapacity, 10);
  for (int i = 0; i < 1000; i++) JNI(DeleteLocalRef, JNI(NewByteArray, 1000));
  JNI(CallStaticVoidMethod, self, STATIC("collect", "()V"));
  say(env, local);
  say(env, kept);
  say(env, weakHeld);
  jstring result = format(env, "%d%d%d %d%d%d", JNI(GetObjectRefType, local), JNI(GetObjectRefType, global),
                          JNI(GetObjectRefType, weakHeld), JNI(IsSameObject, weakHeld, global),
                          JNI(IsSameObject, weakLost, NULL), JNI(NewLocalRef, weakInner) == NULL);
  JNI(DeleteGlobalRef, global);
  JNI(CallStaticVoidMethod, self, STATIC("collect", "()V"));
  say(env, weakHeld);
  JNI(DeleteWeakGlobalRef, weakHeld);
  return result;
}

NATIVE(jobject, reflect, jobject method, jobject field) {
  say(env, JNI(ToReflectedMethod, self, JNI(FromReflectedMethod, method), JNI_TRUE));
  return JNI(ToReflectedField, self, JNI(FromReflectedField, field), JNI_TRUE);
}

NATIVE(jclass, define, jbyteArray bytes, jobject loader) {
  return JNI(DefineClass, "Natives$Lazy", loader, JNI(GetByteArrayElements, bytes, NULL), JNI(GetArrayLength, bytes));
}

NATIVE(jint, recurse, jint depth) { return JNI(CallStaticIntMethod, self, STATIC("down", "(I)I"), depth); }

NATIVE(jint, run, jobject task) {
  JNI(CallVoidMethod, task, JNI(GetMethodID, JNI(FindClass, "java/lang/Runnable"), "run", "()V"));
  return 1;
}

NATIVE(void, locked, jobject lock, jobject task) {
  JNI(MonitorEnter, lock);
  Java_Natives_run(env, self, task);
  JNI(MonitorExit, lock);
}

NATIVE(jobject, allocate, jint size) { return JNI(NewDirectByteBuffer, memset(malloc(size), 2, size), size); }
NATIVE(void, free, jobject buffer) { free(JNI(GetDirectBufferAddress, buffer)); }

NATIVE(jint, sumAndClear, jobject buffer) {
  jbyte *bytes = JNI(GetDirectBufferAddress, buffer);
  jint sum = 0, size = JNI(GetDirectBufferCapacity, buffer);
  if (!bytes) return size;
  for (int i = 0; i < size; i++) sum += bytes[i], bytes[i] = 0;
  return sum;
}

NATIVE(jint, fillThroughJava) {
  jbyte bytes[2] = {0};
  jobject buffer = JNI(NewDirectByteBuffer, bytes, 2);
  bytes[0] = 41;
  JNI(CallStaticVoidMethod, self, STATIC("fill", "(Ljava/nio/ByteBuffer;)V"), buffer);
  return bytes[1];
}
