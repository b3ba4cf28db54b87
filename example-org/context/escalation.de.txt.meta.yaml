title: Eskalationswege
description: Lies dies, wenn du einen Fall nicht selbst lösen kannst und das zuständige Team samt Reaktionszeit suchst.
