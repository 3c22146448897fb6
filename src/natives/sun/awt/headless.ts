// There is no display and no print server.
import { JavaError } from "../../../control/java-error.js";
import { nativesOf } from "../../native-method.js";

export const headlessNatives = () => [
  nativesOf("sun/awt/X11GraphicsEnvironment", {
    "static initDisplay(Z)V"() {
      throw new JavaError("java/awt/AWTError", "Dalgona has no windows, so java.awt.headless must not be false.");
    },
  }),
  nativesOf("sun/awt/SunToolkit", { "static closeSplashScreen()V"() {} }),
  nativesOf("sun/awt/UNIXToolkit", { "static check_gtk(I)Z": () => false }),
  /** It answers whether the CUPS library could be loaded. */
  nativesOf("sun/print/CUPSPrinter", { "static initIDs()Z": () => false }),
];
