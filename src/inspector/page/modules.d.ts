// What the bundler makes of files that are not code.
declare module "*.java" {
  const text: string;
  export default text;
}
declare module "*.css";
