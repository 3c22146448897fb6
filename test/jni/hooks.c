// A library whose JNI_OnLoad gives VERSION, for Loading.java.
#include <jni.h>

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) { return VERSION; }

JNIEXPORT void JNI_OnUnload(JavaVM *vm, void *reserved) {
  JNIEnv *env;
  (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_2);
  jclass type = (*env)->FindClass(env, "java/lang/System");
  jmethodID set = (*env)->GetStaticMethodID(env, type, "setProperty", "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;");
  (*env)->CallStaticObjectMethod(env, type, set, (*env)->NewStringUTF(env, "unloaded"), (*env)->NewStringUTF(env, "true"));
}
