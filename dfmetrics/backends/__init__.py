"""The engines. Each lowers terms, implements `Table`, and has its own `Source`."""
