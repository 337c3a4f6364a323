poolbook_library(scheduler LINKS poolbook::reference)
