// The baseline process of the time to a process's output.
process.stdout.write('.');
