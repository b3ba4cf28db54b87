// Git starts `sh -c "git-upload-pack 'FOLDER'"` to fetch from a folder, and no shell for Windows runs
// under Wine 8. This stands in: it runs one command, whose words may be in single quotes.

#include <process.h>
#include <string.h>

int main(int count, char **arguments) {
  if (count < 3 || strcmp(arguments[1], "-c") != 0) return 127;
  for (char *at = arguments[2]; *at; at++)
    if (*at == '\'') *at = '"';
  char *program = strtok(arguments[2], " ");
  return (int)_spawnlp(_P_WAIT, program, program, strtok(NULL, ""), NULL);
}
