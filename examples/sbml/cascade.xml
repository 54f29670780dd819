<?xml version="1.0" encoding="UTF-8"?>
<!-- A toy kinase cascade with one feedback. Its rates are invented. -->
<sbml xmlns="http://www.sbml.org/sbml/level2/version4" level="2" version="4">
  <model id="cascade">
    <listOfCompartments><compartment id="cell" size="1"/></listOfCompartments>
    <listOfSpecies>
      <species id="R" name="receptor" compartment="cell" initialConcentration="0.9"/>
      <species id="Rp" name="phospho-receptor" compartment="cell" initialConcentration="0.1"/>
      <species id="A" name="adaptor" compartment="cell" initialConcentration="1"/>
      <species id="Ap" name="phospho-adaptor" compartment="cell" initialConcentration="0"/>
      <species id="MEK" name="MEK" compartment="cell" initialConcentration="1"/>
      <species id="MEKp" name="phospho-MEK" compartment="cell" initialConcentration="0"/>
      <species id="ERK" name="ERK" compartment="cell" initialConcentration="1"/>
      <species id="ERKp" name="phospho-ERK" compartment="cell" initialConcentration="0"/>
      <species id="AKT" name="AKT" compartment="cell" initialConcentration="1"/>
      <species id="AKTp" name="phospho-AKT" compartment="cell" initialConcentration="0"/>
    </listOfSpecies>
    <listOfParameters>
      <parameter id="ligand" value="0"/>
      <parameter id="on" value="0.4"/>
      <parameter id="off" value="0.2"/>
      <parameter id="feedback" value="0.6"/>
    </listOfParameters>
    <listOfReactions>
      <reaction id="receptor" reversible="true">
        <listOfReactants><speciesReference species="R"/></listOfReactants>
        <listOfProducts><speciesReference species="Rp"/></listOfProducts>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><minus/>
            <apply><times/><ci>on</ci><ci>ligand</ci><ci>R</ci></apply>
            <apply><times/><ci>off</ci><ci>Rp</ci></apply>
          </apply>
        </math></kineticLaw>
      </reaction>
      <reaction id="adaptor" reversible="true">
        <listOfReactants><speciesReference species="A"/></listOfReactants>
        <listOfProducts><speciesReference species="Ap"/></listOfProducts>
        <listOfModifiers><modifierSpeciesReference species="Rp"/></listOfModifiers>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><minus/>
            <apply><times/><ci>on</ci><ci>Rp</ci><ci>A</ci></apply>
            <apply><times/><ci>off</ci><ci>Ap</ci></apply>
          </apply>
        </math></kineticLaw>
      </reaction>
      <reaction id="mek" reversible="true">
        <listOfReactants><speciesReference species="MEK"/></listOfReactants>
        <listOfProducts><speciesReference species="MEKp"/></listOfProducts>
        <listOfModifiers><modifierSpeciesReference species="Ap"/></listOfModifiers>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><minus/>
            <apply><times/><ci>on</ci><ci>Ap</ci><ci>MEK</ci></apply>
            <apply><times/><ci>off</ci><ci>MEKp</ci></apply>
          </apply>
        </math></kineticLaw>
      </reaction>
      <reaction id="erk" reversible="true">
        <listOfReactants><speciesReference species="ERK"/></listOfReactants>
        <listOfProducts><speciesReference species="ERKp"/></listOfProducts>
        <listOfModifiers><modifierSpeciesReference species="MEKp"/></listOfModifiers>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><minus/>
            <apply><times/><ci>on</ci><ci>MEKp</ci><ci>ERK</ci></apply>
            <apply><times/><ci>off</ci><ci>ERKp</ci></apply>
          </apply>
        </math></kineticLaw>
      </reaction>
      <reaction id="akt" reversible="true">
        <listOfReactants><speciesReference species="AKT"/></listOfReactants>
        <listOfProducts><speciesReference species="AKTp"/></listOfProducts>
        <listOfModifiers><modifierSpeciesReference species="Rp"/></listOfModifiers>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><minus/>
            <apply><times/><ci>on</ci><ci>Rp</ci><ci>AKT</ci></apply>
            <apply><times/><ci>off</ci><ci>AKTp</ci></apply>
          </apply>
        </math></kineticLaw>
      </reaction>
      <reaction id="erk_on_adaptor" reversible="false">
        <listOfReactants><speciesReference species="Ap"/></listOfReactants>
        <listOfProducts><speciesReference species="A"/></listOfProducts>
        <listOfModifiers><modifierSpeciesReference species="ERKp"/></listOfModifiers>
        <kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML">
          <apply><times/><ci>feedback</ci><ci>ERKp</ci><ci>Ap</ci></apply>
        </math></kineticLaw>
      </reaction>
    </listOfReactions>
  </model>
</sbml>
