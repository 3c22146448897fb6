/** The folder of the class library, for the option `library` or the variable `DALGONA_JAVA_HOME`. */
declare const library: string;
export = library;
