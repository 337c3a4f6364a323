module poolbook/ports/go

go 1.19
