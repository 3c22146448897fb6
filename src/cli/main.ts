console.error("Error: this build of Dalgona cannot run programs");
process.exitCode = 1;
